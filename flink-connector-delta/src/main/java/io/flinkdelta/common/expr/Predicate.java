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
 * A condition with SQL's three values. An input is a position among the filter's columns. A constant
 * is not NULL, and has the form of its column, except that an int may be given as a long.
 */
@Internal
public sealed interface Predicate extends Serializable {
    Predicate TRUE = new And(List.of());

    /** AND. It is true without parts. */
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

    /** The input, an operator and a constant. */
    record Compare(int input, ComparisonOperator operator, Constant value) implements Predicate {}

    /** The input, which is no float or long decimal, equals one of some constants. */
    record In(int input, List<Constant> values) implements Predicate {
        public In {
            values = values.stream().sorted(ConstantOrder.NATURAL).toList();
        }
    }

    /**
     * A condition that the others do not express. Floats and long decimals are compared only below one.
     *
     * @param implied true wherever the condition is
     * @param code null if it needs more than its row
     */
    record Opaque(Predicate implied, @Nullable CompiledCondition code) implements Predicate {}

    /** OR, with the equalities on each input made one {@link In}. Flink spells a list as such a chain. */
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

    /** AND, with the negations made one, so that NOT IN is one list too. */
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
