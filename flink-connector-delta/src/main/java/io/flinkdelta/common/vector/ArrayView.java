package io.flinkdelta.common.vector;

import java.util.Arrays;
import org.apache.flink.table.data.ArrayData;

/** A range of one vector, as an array. */
final class ArrayView extends VectorView implements ArrayData {
    private final Vector elements;
    private final int start;
    private final int size;

    ArrayView(Vector elements, int start, int end) {
        this.elements = elements;
        this.start = start;
        this.size = end - start;
    }

    @Override
    Vector vector(int position) {
        return elements;
    }

    @Override
    int slot(int position) {
        return start + position;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean[] toBooleanArray() {
        boolean[] array = new boolean[sizeWithoutNulls()];
        for (int i = 0; i < size; i++) {
            array[i] = getBoolean(i);
        }
        return array;
    }

    @Override
    public byte[] toByteArray() {
        byte[] array = new byte[sizeWithoutNulls()];
        for (int i = 0; i < size; i++) {
            array[i] = getByte(i);
        }
        return array;
    }

    @Override
    public short[] toShortArray() {
        short[] array = new short[sizeWithoutNulls()];
        for (int i = 0; i < size; i++) {
            array[i] = getShort(i);
        }
        return array;
    }

    @Override
    public int[] toIntArray() {
        int[] array = new int[sizeWithoutNulls()];
        Arrays.setAll(array, this::getInt);
        return array;
    }

    @Override
    public long[] toLongArray() {
        long[] array = new long[sizeWithoutNulls()];
        Arrays.setAll(array, this::getLong);
        return array;
    }

    @Override
    public float[] toFloatArray() {
        float[] array = new float[sizeWithoutNulls()];
        for (int i = 0; i < size; i++) {
            array[i] = getFloat(i);
        }
        return array;
    }

    @Override
    public double[] toDoubleArray() {
        double[] array = new double[sizeWithoutNulls()];
        Arrays.setAll(array, this::getDouble);
        return array;
    }

    private int sizeWithoutNulls() {
        for (int i = 0; i < size; i++) {
            if (isNullAt(i)) {
                throw new IllegalStateException("A primitive array cannot hold a null element");
            }
        }
        return size;
    }
}
