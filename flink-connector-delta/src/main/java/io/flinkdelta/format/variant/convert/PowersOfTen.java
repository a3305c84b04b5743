package io.flinkdelta.format.variant.convert;

import java.util.stream.LongStream;

/** The powers of ten that a long holds. A double holds each of them exactly too. */
final class PowersOfTen {
    static final int MAX_EXPONENT = 18;

    private static final long[] TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_EXPONENT + 1).toArray();

    private PowersOfTen() {}

    static long ofTen(int exponent) {
        return TEN[exponent];
    }
}
