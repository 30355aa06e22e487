package outgrow.clang;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of cursor that are told apart, with their numbers in libclang. */
public enum Kind {
    STRUCT(2),
    UNION(3),
    CLASS(4),
    FIELD(6),
    FUNCTION(8),
    VARIABLE(9),
    PARAMETER(10),
    TYPEDEF(20),
    METHOD(21),
    NAMESPACE(22),
    LINKAGE(23),
    CONSTRUCTOR(24),
    DESTRUCTOR(25),
    CONVERSION(26),
    TYPE_PARAMETER(27),
    VALUE_PARAMETER(28),
    TEMPLATE_PARAMETER(29),
    FUNCTION_TEMPLATE(30),
    TYPE_ALIAS(36),
    TYPE_NAME(43),
    MEMBER_NAME(47),
    /** Any expression that libclang does not name, above all an implicit conversion. */
    IMPLICIT(100),
    REFERENCE(101),
    MEMBER(102),
    /** Also of a constructor or an overloaded operator. */
    CALL(103),
    INTEGER(106),
    PARENTHESES(111),
    UNARY(112),
    SUBSCRIPT(113),
    BINARY(114),
    COMPOUND_ASSIGNMENT(115),
    CONDITIONAL(116),
    C_CAST(117),
    LIST(119),
    STATIC_CAST(124),
    REINTERPRET_CAST(126),
    CONST_CAST(127),
    FUNCTIONAL_CAST(128),
    THIS(132),
    NEW(134),
    SIZE_OF(136),
    LAMBDA(144),
    BLOCK(202),
    IF(205),
    SWITCH(206),
    RETURN(214),
    RANGE_FOR(225),
    DECLARATIONS(231),
    UNIT(350),
    MACRO_USE(502),
    INCLUDE(503),
    OTHER(0);

    private static final Map<Integer, Kind> BY_NUMBER =
            Stream.of(values()).collect(Collectors.toMap(kind -> kind.number, kind -> kind));

    private final int number;

    Kind(int number) {
        this.number = number;
    }

    static Kind of(int number) {
        return BY_NUMBER.getOrDefault(number, OTHER);
    }

    public boolean isCast() {
        return this == C_CAST
                || this == STATIC_CAST
                || this == REINTERPRET_CAST
                || this == CONST_CAST
                || this == FUNCTIONAL_CAST;
    }

    public boolean isFunction() {
        return this == FUNCTION
                || this == METHOD
                || this == CONSTRUCTOR
                || this == DESTRUCTOR
                || this == CONVERSION
                || this == FUNCTION_TEMPLATE;
    }

    public boolean isAlias() {
        return this == TYPEDEF || this == TYPE_ALIAS;
    }
}
