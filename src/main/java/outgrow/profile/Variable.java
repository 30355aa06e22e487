package outgrow.profile;

import outgrow.profile.trace.Location;

/** One of the program's variables, or a stand-in for memory that has no name. Each exists once, so identity is equality. */
final class Variable {
    final String name;
    Location location;
    final boolean isNamed;

    /** The most that it has held at once. */
    long bytes;

    Variable(String name, Location location, boolean isNamed) {
        this.name = name;
        this.location = location;
        this.isNamed = isNamed;
    }
}
