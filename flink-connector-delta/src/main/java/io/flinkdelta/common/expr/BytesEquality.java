package io.flinkdelta.common.expr;

import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Tests bytes for equality with a constant. Most values differ in their length or their first eight bytes, which one
 * branch detects.
 */
final class BytesEquality implements ValuePredicate {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] wanted;
    private final long prefix;
    private final long prefixMask;

    BytesEquality(byte[] wanted) {
        this.wanted = wanted;
        prefix = (long) LONGS.get(Arrays.copyOf(wanted, Long.BYTES), 0);
        prefixMask = wanted.length >= Long.BYTES ? -1 : (1L << (8 * wanted.length)) - 1;
    }

    @Override
    public boolean test(Vector vector, int slot) {
        BytesVector values = (BytesVector) vector;
        byte[] data = values.data();
        int start = values.start(slot);
        boolean differs = start <= data.length - Long.BYTES
                && ((((long) LONGS.get(data, start) & prefixMask) ^ prefix) | (values.length(slot) ^ wanted.length))
                        != 0;
        return !differs && values.compare(slot, wanted) == 0;
    }
}
