package outgrow.explain;

/** Names for functions of which a module has only the linker's symbol. */
final class Symbols {
    private Symbols() {}

    static String plain(String symbol) {
        if (symbol.startsWith("_Z")) {
            return lastIdentifierOf(symbol);
        }
        return symbol.replaceFirst("^_Q.*[A-Z]|^_FortranA|^\\x01?__isoc\\d\\d_|^outgrow_", "")
                .replaceFirst("^__(\\w+)_chk$", "$1")
                .replaceFirst("(?<=[a-z0-9])_$", "");
    }

    /** A C++ symbol starts with its scopes and its name, each after its length. */
    private static String lastIdentifierOf(String symbol) {
        boolean nested = symbol.startsWith("_ZN");
        String rest = symbol.replaceFirst("^_Z(N[KVRO]*|L)?(St)?", "");
        String name = symbol;
        do {
            String digits = rest.replaceFirst("\\D.*", "");
            if (digits.isEmpty() || digits.length() + Integer.parseInt(digits) > rest.length()) {
                break;
            }
            name = rest.substring(digits.length(), digits.length() + Integer.parseInt(digits));
            rest = rest.substring(digits.length() + name.length());
        } while (nested);
        return name;
    }
}
