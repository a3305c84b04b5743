package io.flinkdelta.format.variant.binary;

import java.util.Arrays;

/** A byte array that grows as it is written. */
final class OutputBuffer {
    byte[] data = new byte[256];
    int size;

    /** Makes room for more bytes without changing the size. */
    void reserve(int length) {
        if (length > data.length - size) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(size, length), 2 * data.length));
        }
    }

    void add(int value) {
        reserve(1);
        data[size++] = (byte) value;
    }

    void add(byte[] source, int from, int length) {
        reserve(length);
        System.arraycopy(source, from, data, size, length);
        size += length;
    }

    void addNumber(long value, int width) {
        reserve(Long.BYTES);
        VariantEncoding.writeLong(data, size, value);
        size += width;
    }

    void addAscii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            data[size++] = (byte) text.charAt(i);
        }
    }

    /** Inserts a gap at an offset, and moves the following bytes up. */
    void insert(int at, int length) {
        reserve(length);
        System.arraycopy(data, at, data, at + length, size - at);
        size += length;
    }
}
