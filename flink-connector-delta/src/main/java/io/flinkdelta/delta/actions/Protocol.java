package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** The {@code protocol} action. */
@Internal
public record Protocol(
        int minReaderVersion, int minWriterVersion, List<String> readerFeatures, List<String> writerFeatures)
        implements Action {

    public Protocol {
        if (minReaderVersion < 1) {
            throw new FormatException("a protocol action has no valid minReaderVersion");
        }
        readerFeatures = List.copyOf(readerFeatures);
        writerFeatures = List.copyOf(writerFeatures);
    }

    /**
     * Some tables list column mapping only as a writer feature. Writer versions 5 and 6 imply it without listing it.
     */
    public boolean supportsColumnMapping() {
        return minReaderVersion == 2 || minWriterVersion == 5 || minWriterVersion == 6 || supports("columnMapping");
    }

    /** Whether the table has a feature, under its final name or its preview name. */
    public boolean supports(String feature) {
        return Stream.of(feature, feature + "-preview")
                .anyMatch(name -> writerFeatures.contains(name) || readerFeatures.contains(name));
    }
}
