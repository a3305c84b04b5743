package io.flinkdelta.common.expr;

import io.flinkdelta.common.types.Constant;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A condition in SQL's three-valued logic. An input is a position among the filter's columns. A constant is never NULL,
 * and has its column's representation, except that an int may be given as a long.
 */
@Internal
public sealed interface Predicate extends Serializable {
    Predicate TRUE = new And(List.of());

    /** AND. With no parts it is true. */
    record And(List<Predicate> parts) implements Predicate {
        public And {
            parts = List.copyOf(parts);
        }
    }

    /** OR. */
    record Or(List<Predicate> parts) implements Predicate {
        public Or {
            parts = List.copyOf(parts);
        }
    }

    /** NOT, which leaves NULL as it is. */
    record Not(Predicate part) implements Predicate {}

    /** IS TRUE, which makes NULL false. */
    record IsTrue(Predicate part) implements Predicate {}

    /** IS NULL. */
    record IsNull(int input) implements Predicate {}

    /** Compares an input with a constant. */
    record Compare(int input, ComparisonOperator operator, Constant value) implements Predicate {}

    /** The input equals one of the constants. The input is never a float or a long decimal. */
    record In(int input, List<Constant> values) implements Predicate {
        public In {
            values = values.stream().sorted(ConstantOrder.NATURAL).toList();
        }
    }

    /**
     * A condition that the other predicates cannot express exactly. Comparisons of floats and long decimals occur only
     * inside {@code implied}.
     *
     * @param implied a weaker predicate, which is true wherever the condition is true
     * @param code the condition itself, or null if its result depends on more than the row
     */
    record Opaque(Predicate implied, @Nullable CompiledCondition code) implements Predicate {}

    /**
     * Builds an OR, and merges the equalities on each input into one {@link In}. Flink passes an IN list as a chain of
     * ORs.
     */
    static Predicate or(List<Predicate> parts) {
        Map<Integer, List<Constant>> lists = new TreeMap<>();
        List<Predicate> merged = new ArrayList<>();
        for (Predicate part : parts) {
            if (part instanceof In in) {
                lists.computeIfAbsent(in.input(), unused -> new ArrayList<>()).addAll(in.values());
            } else {
                merged.add(part);
            }
        }
        lists.forEach((input, values) -> merged.add(new In(input, values)));
        return merged.size() == 1 ? merged.get(0) : new Or(merged);
    }

    /** Builds an AND, and merges its negations, so that NOT IN also becomes one list. */
    static Predicate and(List<Predicate> parts) {
        List<Predicate> negated = new ArrayList<>();
        List<Predicate> merged = new ArrayList<>();
        for (Predicate part : parts) {
            if (part instanceof Not not) {
                negated.add(not.part());
            } else if (!part.equals(TRUE)) {
                merged.add(part);
            }
        }
        if (!negated.isEmpty()) {
            merged.add(new Not(or(negated)));
        }
        return merged.size() == 1 ? merged.get(0) : new And(merged);
    }
}
