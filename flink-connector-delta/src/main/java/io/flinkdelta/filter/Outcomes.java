package io.flinkdelta.filter;

import io.flinkdelta.filter.Predicate.All;
import io.flinkdelta.filter.Predicate.Any;
import io.flinkdelta.filter.Predicate.Compare;
import io.flinkdelta.filter.Predicate.In;
import io.flinkdelta.filter.Predicate.IsNull;
import io.flinkdelta.filter.Predicate.Not;
import io.flinkdelta.model.Constant;
import io.flinkdelta.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Evaluates a predicate on a whole batch. The three values have such bits that AND and OR are those of the bits. */
interface Outcomes {
    byte FALSE = 0b00;
    byte UNKNOWN = 0b01;
    byte TRUE = 0b11;

    /** Writes the outcome for each of the first slots. */
    void evaluate(Vector[] inputs, int size, byte[] into);

    static Outcomes of(Predicate predicate) {
        if (predicate instanceof All all) {
            return new Junction(all.parts(), TRUE);
        } else if (predicate instanceof Any any) {
            return new Junction(any.parts(), FALSE);
        } else if (predicate instanceof Not not) {
            return negate(of(not.part()));
        } else if (predicate instanceof Predicate.IsTrue isTrue) {
            return decide(of(isTrue.part()));
        } else if (predicate instanceof IsNull isNull) {
            return test(isNull.input(), TRUE, (vector, slot) -> false);
        } else if (predicate instanceof Compare compare) {
            return compare.value() instanceof Constant.OfBytes bytes
                    ? test(compare.input(), UNKNOWN, SlotTest.of(compare.operator(), bytes.value()))
                    : new NumberComparison(
                            compare.input(), Constant.number(compare.value()), compare.operator()::holds);
        }
        In in = (In) predicate;
        return in.values().size() == 1 && !(in.values().get(0) instanceof Constant.OfBytes)
                ? new NumberComparison(in.input(), Constant.number(in.values().get(0)), order -> order == 0)
                : test(in.input(), UNKNOWN, SlotTest.among(in.values()));
    }

    private static Outcomes negate(Outcomes part) {
        return (inputs, size, into) -> {
            part.evaluate(inputs, size, into);
            for (int slot = 0; slot < size; slot++) {
                into[slot] = into[slot] == UNKNOWN ? UNKNOWN : (byte) (into[slot] ^ TRUE);
            }
        };
    }

    private static Outcomes decide(Outcomes part) {
        return (inputs, size, into) -> {
            part.evaluate(inputs, size, into);
            for (int slot = 0; slot < size; slot++) {
                into[slot] = into[slot] == TRUE ? TRUE : FALSE;
            }
        };
    }

    private static Outcomes test(int input, byte ifNull, SlotTest test) {
        return (inputs, size, into) -> {
            Vector vector = inputs[input];
            for (int slot = 0; slot < size; slot++) {
                into[slot] = vector.isNull(slot) ? ifNull : test.holds(vector, slot) ? TRUE : FALSE;
            }
        };
    }

    /** AND or OR. */
    final class Junction implements Outcomes {
        private final List<Outcomes> parts;
        private final byte withoutParts;
        private byte[] ofPart = new byte[0];

        Junction(List<Predicate> parts, byte withoutParts) {
            this.parts = parts.stream().map(Outcomes::of).toList();
            this.withoutParts = withoutParts;
        }

        @Override
        public void evaluate(Vector[] inputs, int size, byte[] into) {
            if (ofPart.length < size) {
                ofPart = new byte[size];
            }
            Arrays.fill(into, 0, size, withoutParts);
            for (Outcomes part : parts) {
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
