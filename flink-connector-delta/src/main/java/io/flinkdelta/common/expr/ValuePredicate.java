package io.flinkdelta.common.expr;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Tests a non-null slot against constants. */
interface ValuePredicate {
    boolean test(Vector vector, int slot);

    static ValuePredicate of(ComparisonOperator operator, byte[] bytes) {
        return (vector, slot) -> operator.isSatisfiedBy(((BytesVector) vector).compare(slot, bytes));
    }

    /** The constants must be sorted. */
    static ValuePredicate in(List<Constant> constants) {
        if (constants.isEmpty()) {
            return (vector, slot) -> false;
        } else if (!(constants.get(0) instanceof Constant.OfBytes)) {
            long[] numbers = constants.stream().mapToLong(Constant::number).toArray();
            return (vector, slot) -> Arrays.binarySearch(numbers, ((ValueVector) vector).getNumber(slot)) >= 0;
        }
        byte[][] texts = constants.stream().map(Constant::bytes).toArray(byte[][]::new);
        return texts.length == 1
                ? new BytesEquality(texts[0])
                : (vector, slot) -> contains(texts, (BytesVector) vector, slot);
    }

    private static boolean contains(byte[][] sorted, BytesVector vector, int slot) {
        for (int low = 0, high = sorted.length - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            int side = vector.compare(slot, sorted[middle]);
            if (side == 0) {
                return true;
            } else if (side > 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }
}
