package io.flinkdelta.model;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** The {@code metaData} action. */
@Internal
public record Metadata(
        String id, String format, String schemaString, List<String> partitionColumns, Map<String, String> configuration)
        implements Action {

    public Metadata {
        partitionColumns = List.copyOf(partitionColumns);
        configuration = Map.copyOf(configuration);
    }

    public boolean isEnabled(String property) {
        return Boolean.parseBoolean(configuration.get(property));
    }
}
