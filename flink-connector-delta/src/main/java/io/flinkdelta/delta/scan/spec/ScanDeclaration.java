package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.VariantPath;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;

/**
 * What a binding was made from, so that another can be made for any version.
 *
 * @param schema the table's at planning, which gives the DDL's names their meaning
 * @param sources the paths that feed declared columns, by their names
 * @param projection paths of positions in the DDL, as are the filter's inputs
 * @param filterInputs what is read beside the produced row: the columns that a changelog only compares, and then the filter's
 */
@Internal
public record ScanDeclaration(
        Struct schema,
        boolean hasColumnMapping,
        RowType ddl,
        Map<String, VariantPath> sources,
        List<List<Integer>> projection,
        List<MetadataColumn> metadata,
        List<List<Integer>> filterInputs)
        implements Serializable {
    public ScanDeclaration {
        sources = Map.copyOf(sources);
        projection = List.copyOf(projection);
        metadata = List.copyOf(metadata);
        filterInputs = List.copyOf(filterInputs);
    }
}
