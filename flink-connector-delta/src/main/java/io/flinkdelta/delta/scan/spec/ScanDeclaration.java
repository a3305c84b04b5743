package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;

/**
 * The inputs of a {@link ColumnBinding}, kept so that the query can be bound to other versions.
 *
 * @param schema the table's schema at planning, which defines what the DDL's names refer to
 * @param sources the paths of {@code fields.<column>.source}, by the name of the declared column
 * @param projection paths of positions in the DDL
 * @param filterInputs paths of the columns that are read but not emitted: first those that a changelog only compares,
 *     and then the filter's
 * @param extractions more columns for the filter, whose positions follow the DDL's
 */
@Internal
public record ScanDeclaration(
        Struct schema,
        boolean hasColumnMapping,
        RowType ddl,
        Map<String, VariantPath> sources,
        VariantRules viewRules,
        List<List<Integer>> projection,
        List<MetadataColumn> metadata,
        List<List<Integer>> filterInputs,
        List<VariantExtraction> extractions)
        implements Serializable {
    public ScanDeclaration {
        sources = Map.copyOf(sources);
        projection = List.copyOf(projection);
        metadata = List.copyOf(metadata);
        filterInputs = List.copyOf(filterInputs);
        extractions = List.copyOf(extractions);
    }
}
