package io.flinkdelta.common.expr;

import io.flinkdelta.common.expr.Predicate.And;
import io.flinkdelta.common.expr.Predicate.Compare;
import io.flinkdelta.common.expr.Predicate.In;
import io.flinkdelta.common.expr.Predicate.IsNull;
import io.flinkdelta.common.expr.Predicate.Not;
import io.flinkdelta.common.expr.Predicate.Or;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Evaluates a predicate on a whole batch. The three results are encoded so that SQL's AND and OR are bitwise AND and
 * OR.
 */
interface VectorPredicate {
    byte FALSE = 0b00;
    byte UNKNOWN = 0b01;
    byte TRUE = 0b11;

    /** Writes the result for each of the first {@code size} slots. */
    void evaluate(Vector[] inputs, int size, byte[] into);

    static VectorPredicate of(Predicate predicate) {
        if (predicate instanceof And all) {
            return new Junction(all.parts(), TRUE);
        } else if (predicate instanceof Or any) {
            return new Junction(any.parts(), FALSE);
        } else if (predicate instanceof Not not) {
            return negate(of(not.part()));
        } else if (predicate instanceof Predicate.IsTrue isTrue) {
            return isTrue(of(isTrue.part()));
        } else if (predicate instanceof IsNull isNull) {
            return test(isNull.input(), TRUE, (vector, slot) -> false);
        } else if (predicate instanceof Compare compare) {
            return compare.value() instanceof Constant.OfBytes bytes
                    ? test(compare.input(), UNKNOWN, ValuePredicate.of(compare.operator(), bytes.value()))
                    : new NumberComparison(
                            compare.input(), Constant.number(compare.value()), compare.operator()::isSatisfiedBy);
        }
        In in = (In) predicate;
        return in.values().size() == 1 && !(in.values().get(0) instanceof Constant.OfBytes)
                ? new NumberComparison(in.input(), Constant.number(in.values().get(0)), order -> order == 0)
                : test(in.input(), UNKNOWN, ValuePredicate.in(in.values()));
    }

    private static VectorPredicate negate(VectorPredicate part) {
        return (inputs, size, into) -> {
            part.evaluate(inputs, size, into);
            for (int slot = 0; slot < size; slot++) {
                into[slot] = into[slot] == UNKNOWN ? UNKNOWN : (byte) (into[slot] ^ TRUE);
            }
        };
    }

    private static VectorPredicate isTrue(VectorPredicate part) {
        return (inputs, size, into) -> {
            part.evaluate(inputs, size, into);
            for (int slot = 0; slot < size; slot++) {
                into[slot] = into[slot] == TRUE ? TRUE : FALSE;
            }
        };
    }

    private static VectorPredicate test(int input, byte ifNull, ValuePredicate test) {
        return (inputs, size, into) -> {
            Vector vector = inputs[input];
            for (int slot = 0; slot < size; slot++) {
                into[slot] = vector.isNull(slot) ? ifNull : test.test(vector, slot) ? TRUE : FALSE;
            }
        };
    }

    /** AND or OR. */
    final class Junction implements VectorPredicate {
        private final List<VectorPredicate> parts;
        private final byte withoutParts;
        private byte[] ofPart = new byte[0];

        Junction(List<Predicate> parts, byte withoutParts) {
            this.parts = parts.stream().map(VectorPredicate::of).toList();
            this.withoutParts = withoutParts;
        }

        @Override
        public void evaluate(Vector[] inputs, int size, byte[] into) {
            if (ofPart.length < size) {
                ofPart = new byte[size];
            }
            Arrays.fill(into, 0, size, withoutParts);
            for (VectorPredicate part : parts) {
                part.evaluate(inputs, size, ofPart);
                if (withoutParts == TRUE) {
                    for (int slot = 0; slot < size; slot++) {
                        into[slot] &= ofPart[slot];
                    }
                } else {
                    for (int slot = 0; slot < size; slot++) {
                        into[slot] |= ofPart[slot];
                    }
                }
            }
        }
    }
}
