package io.flinkdelta.common.expr;

import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import java.util.function.IntPredicate;

/**
 * Compares an input with one number. It has its own loop, because a virtual call for each slot would cost more than the
 * comparison.
 */
record NumberComparison(int input, long number, byte ifLess, byte ifEqual, byte ifGreater) implements VectorPredicate {

    /** The predicate receives a comparator's result: -1, 0 or 1. */
    NumberComparison(int input, long number, IntPredicate holds) {
        this(input, number, outcome(holds.test(-1)), outcome(holds.test(0)), outcome(holds.test(1)));
    }

    private static byte outcome(boolean holds) {
        return holds ? TRUE : FALSE;
    }

    @Override
    public void evaluate(Vector[] inputs, int size, byte[] into) {
        ValueVector vector = (ValueVector) inputs[input];
        for (int slot = 0; slot < size; slot++) {
            into[slot] = vector.isNull(slot) ? UNKNOWN : outcomeOf(vector.getNumber(slot));
        }
    }

    private byte outcomeOf(long value) {
        return value < number ? ifLess : value > number ? ifGreater : ifEqual;
    }
}
