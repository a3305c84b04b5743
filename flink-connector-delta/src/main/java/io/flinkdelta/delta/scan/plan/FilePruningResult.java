package io.flinkdelta.delta.scan.plan;

import org.apache.flink.annotation.Internal;

/** What planning does with a file. */
@Internal
public enum FilePruningResult {
    READ("numFilesToRead", "to read"),
    COUNTED("numFilesCounted", "counted from the log"),
    SKIPPED_BY_PARTITION("numFilesSkippedByPartition", "skipped by partition"),
    SKIPPED_BY_JOIN("numFilesSkippedByJoin", "by a join"),
    SKIPPED_BY_STATISTICS("numFilesSkippedByStatistics", "by statistics"),
    SKIPPED_BY_CONSTANTS("numFilesSkippedByConstants", "by constant columns");

    private final String metric;
    private final String phrase;

    FilePruningResult(String metric, String phrase) {
        this.metric = metric;
        this.phrase = phrase;
    }

    public String metric() {
        return metric;
    }

    /** It follows a number, in a list of all the fates. */
    public String phrase() {
        return phrase;
    }
}
