package io.flinkdelta.format.parquet.pruning;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.format.parquet.metadata.PageOffsets;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Gives the statistics and indexes that a file has for one input of a filter. All values are in the declared type. */
@Internal
public interface BoundsSource {
    BoundsSource UNKNOWN = group -> ColumnBounds.UNKNOWN;

    /** The bounds of a field that the file lacks. */
    BoundsSource ABSENT = group -> ColumnBounds.ALL_NULL;

    /** The bounds of each page. */
    record Pages(PageOffsets offsets, List<ColumnBounds> bounds) {}

    /** Values of a type, none of them NULL. */
    record DictionaryValues(Primitive type, List<Constant> values) {}

    ColumnBounds statistics(RowGroup group);

    /** Returns a superset of the row group's values, or null if the dictionary cannot give one. */
    default @Nullable DictionaryValues dictionary(RowGroup group) {
        return null;
    }

    default ColumnBounds.@Nullable MembershipTest bloomFilter(RowGroup group) {
        return null;
    }

    default @Nullable Pages pages(RowGroup group) {
        return null;
    }
}
