package io.flinkdelta.model;

import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** The {@code protocol} action. */
@Internal
public record Protocol(
        int minReaderVersion, int minWriterVersion, List<String> readerFeatures, List<String> writerFeatures)
        implements Action {

    private static final int FIRST_WRITER_VERSION_WITH_FEATURES = 7;

    public Protocol {
        if (minReaderVersion < 1) {
            throw new FormatException("a protocol action has no valid minReaderVersion");
        }
        readerFeatures = List.copyOf(readerFeatures);
        writerFeatures = List.copyOf(writerFeatures);
    }

    /** Some writers list the feature for writers only. */
    public boolean supportsColumnMapping() {
        return minReaderVersion == 2 || supports("columnMapping");
    }

    /** Whether a table's mapping mode counts. Spark checks it against the protocol only where that lists its features. */
    public boolean allowsColumnMapping() {
        return supportsColumnMapping() || minWriterVersion < FIRST_WRITER_VERSION_WITH_FEATURES;
    }

    /** Whether the table has a feature, under its final name or its preview name. */
    public boolean supports(String feature) {
        return Stream.of(feature, feature + "-preview")
                .anyMatch(name -> writerFeatures.contains(name) || readerFeatures.contains(name));
    }
}
