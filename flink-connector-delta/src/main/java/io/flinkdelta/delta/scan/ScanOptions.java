package io.flinkdelta.delta.scan;

import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * The options of a table that decide what a scan reads. {@link ScanSpec} describes those that pass through to it.
 *
 * @param sources the paths of {@code fields.<column>.source}, by the name of the declared column
 */
@Internal
public record ScanOptions(
        VersionOptions versions,
        Duration pollInterval,
        OnChange onChange,
        long splitSize,
        @Nullable ZoneId writerZone,
        boolean failsOnMismatch,
        VariantRules viewRules,
        SkippingMode skipping,
        Map<String, VariantPath> sources) {
    public ScanOptions {
        sources = Map.copyOf(sources);
    }

    /** The error for two options that cannot both hold. Each is quoted as the user typed it. */
    public static ValidationException contradiction(String option, String other) {
        return new ValidationException(
                "The options %s and %s contradict each other. Remove one of them.".formatted(option, other));
    }
}
