package io.flinkdelta.parquet;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** What a file tells of one of a filter's inputs without decoding its rows. All of it is in the declared type. */
@Internal
public interface Probe {
    Probe UNKNOWN = group -> Bounds.UNKNOWN;

    /** For a field that the file lacks. */
    Probe ABSENT = group -> Bounds.ALL_NULL;

    /** The bounds of each page. */
    record Pages(PageOffsets offsets, List<Bounds> bounds) {}

    /** Values of a type, none of them NULL. */
    record Entries(Primitive type, List<Constant> values) {}

    Bounds statistics(RowGroup group);

    /** Every value in the row group, and maybe more. */
    default @Nullable Entries dictionary(RowGroup group) {
        return null;
    }

    default Bounds.@Nullable Members bloomFilter(RowGroup group) {
        return null;
    }

    default @Nullable Pages pages(RowGroup group) {
        return null;
    }
}
