package io.flinkdelta.delta.scan.plan;

import org.apache.flink.annotation.Internal;

/** Whether planning reads a file, counts it from the log, or skips it, and why. */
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

    /** Returns the words that follow this result's count in the log message. */
    public String phrase() {
        return phrase;
    }
}
