package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * A call of {@code VARIANT_GET} in a filter, which the scan reads like a column.
 *
 * @param column the path of positions in the DDL of the VARIANT that the call takes
 */
@Internal
public record VariantExtraction(List<Integer> column, VariantPath path, ColumnType type, VariantRules rules)
        implements Serializable {
    public VariantExtraction {
        column = List.copyOf(column);
    }

    public VariantExtraction from(List<Integer> otherColumn) {
        return new VariantExtraction(otherColumn, path, type, rules);
    }
}
