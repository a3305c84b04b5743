package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/** The most that a file may ask for. Each is checked before the memory or the stack is taken, whatever a header claims. */
@Internal
public final class Limits {
    /** Of structs, arrays and maps in a column. */
    public static final int TYPE_DEPTH = 100;

    /** Of groups in a Parquet schema. An array takes two, and each level of a shredded Variant up to three. */
    public static final int PARQUET_DEPTH = 500;

    /** As deep as the JSON parsers of Spark and Flink go. */
    public static final int JSON_DEPTH = 1000;

    public static final int ACTION_BYTES = 128 << 20;
    public static final int FOOTER_BYTES = 256 << 20;
    public static final int PAGE_BYTES = 1 << 30;

    /** What Flink allows a VARIANT's value, and its metadata. */
    public static final int VARIANT_BYTES = 16 << 20;

    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private Limits() {}

    /** Takes what it is that has so many bytes, such as "a page". */
    public static void checkSize(String subject, long bytes, int limit) {
        if (bytes > limit) {
            throw new LimitException("%s has more than %d MiB".formatted(subject, limit >> 20));
        }
    }

    /** A few bytes can unfold into gigabytes. One thing that takes more than a share of the heap would end the whole process. */
    public static void checkHeap(String subject, long bytes, int shares) {
        if (bytes > HEAP / shares) {
            throw new LimitException("%s would take %d MiB, which is more than 1/%d of the heap"
                    .formatted(subject, bytes >> 20, shares));
        }
    }
}
