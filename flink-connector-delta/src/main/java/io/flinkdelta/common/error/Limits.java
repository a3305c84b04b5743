package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/**
 * Limits on what a file can make the reader allocate. Each is checked before the allocation or the recursion, because a
 * header can claim any size.
 */
@Internal
public final class Limits {
    /** The nesting depth of structs, arrays and maps in a column. */
    public static final int TYPE_DEPTH = 100;

    /**
     * The nesting depth of groups in a Parquet schema. An array takes two levels, and each level of a shredded Variant
     * takes up to three.
     */
    public static final int PARQUET_DEPTH = 500;

    /** The nesting depth of JSON and of Variants. The JSON parsers of Spark and Flink have the same limit. */
    public static final int JSON_DEPTH = 1000;

    public static final int ACTION_BYTES = 128 << 20;
    public static final int FOOTER_BYTES = 256 << 20;
    public static final int PAGE_BYTES = 1 << 30;

    /** Flink's limit for a VARIANT's value, and for its metadata. */
    public static final int VARIANT_BYTES = 16 << 20;

    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private Limits() {}

    /** Fails above a fixed limit. The subject names the input in the error, such as "a page". */
    public static void checkSize(String subject, long bytes, int limit) {
        if (bytes > limit) {
            throw new LimitException("%s has more than %d MiB".formatted(subject, limit >> 20));
        }
    }

    /**
     * Fails if the bytes exceed {@code 1/divisor} of the heap. A few compressed bytes can expand to gigabytes, and
     * running out of memory would end the whole process.
     */
    public static void checkHeap(String subject, long bytes, int divisor) {
        if (bytes > HEAP / divisor) {
            throw new LimitException("%s would take %d MiB, which is more than 1/%d of the heap"
                    .formatted(subject, bytes >> 20, divisor));
        }
    }
}
