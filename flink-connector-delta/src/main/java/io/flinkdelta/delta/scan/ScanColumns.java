package io.flinkdelta.delta.scan;

import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * The columns that a query reads. Each path is a list of positions in the DDL's physical columns. An empty path stands
 * for COUNT(*).
 *
 * @param projection the physical columns and nested fields of the produced row
 * @param metadata the metadata columns, which follow the projection in the produced row
 * @param filterInputs the columns that are read but not emitted: first those that a changelog only compares, and then
 *     the filter's
 * @param extractions more columns for the filter, whose positions follow the DDL's
 */
@Internal
public record ScanColumns(
        List<List<Integer>> projection,
        List<MetadataColumn> metadata,
        List<List<Integer>> filterInputs,
        List<VariantExtraction> extractions) {
    public ScanColumns {
        projection = List.copyOf(projection);
        metadata = List.copyOf(metadata);
        filterInputs = List.copyOf(filterInputs);
        extractions = List.copyOf(extractions);
    }

    public ScanColumns(
            List<List<Integer>> projection, List<MetadataColumn> metadata, List<List<Integer>> filterInputs) {
        this(projection, metadata, filterInputs, List.of());
    }
}
