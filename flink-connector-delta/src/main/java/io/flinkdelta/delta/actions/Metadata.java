package io.flinkdelta.delta.actions;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The {@code metaData} action. */
@Internal
public record Metadata(
        String id,
        String format,
        String schemaString,
        List<String> partitionColumns,
        Map<String, String> configuration,
        Description description)
        implements Action {

    public Metadata {
        partitionColumns = List.copyOf(partitionColumns);
        configuration = Map.copyOf(configuration);
    }

    /**
     * Describes the table to people. No read depends on it.
     *
     * @param name empty if there is none
     * @param comment the {@code description} field, empty if there is none
     * @param createdTime in epoch milliseconds
     */
    public record Description(
            String name, String comment, @Nullable Long createdTime) {}

    public boolean isEnabled(String property) {
        return Boolean.parseBoolean(configuration.get(property));
    }
}
