package outgrow.ad.profile;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An integer or an address: a constant, plus multiples of things that are not known. Equal sums have equal values. */
record Sum(long constant, Map<Object, Long> terms) {
    static Sum of(long constant) {
        return new Sum(constant, Map.of());
    }

    static Sum unknown(Object identity) {
        return new Sum(0, Map.of(identity, 1L));
    }

    boolean isConstant() {
        return terms.isEmpty();
    }

    Sum plus(Sum other) {
        Map<Object, Long> all = new HashMap<>(terms);
        other.terms.forEach((term, factor) -> all.merge(term, factor, Long::sum));
        all.values().removeIf(factor -> factor == 0);
        return new Sum(constant + other.constant, all);
    }

    Sum times(long factor) {
        return factor == 0
                ? of(0)
                : new Sum(
                        constant * factor,
                        terms.entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, term -> term.getValue() * factor)));
    }

    /** Multiplied out, so that {@code (j + 1) * n} equals {@code j * n + n}. */
    Sum times(Sum other) {
        Sum product = times(other.constant).plus(new Sum(0, other.terms).times(constant));
        for (Map.Entry<Object, Long> one : terms.entrySet()) {
            for (Map.Entry<Object, Long> two : other.terms.entrySet()) {
                product = product.plus(unknown(new HashSet<>(List.of(one.getKey(), two.getKey())))
                        .times(one.getValue() * two.getValue()));
            }
        }
        return product;
    }
}
