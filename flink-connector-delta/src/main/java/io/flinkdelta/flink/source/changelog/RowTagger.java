package io.flinkdelta.flink.source.changelog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a reader's rows for the {@link NetChangesOperator}. It adds the tags, and gives equal rows equal bytes.
 * Owned by one thread.
 */
@Internal
public final class RowTagger {
    private final ChangelogLayout layout;
    private final BinaryProjection keys;
    private final GenericRowData tag;
    private final JoinedRowData tagged = new JoinedRowData();

    /** The produced fields, and then those that are only compared. */
    private final List<LogicalType> readFields;

    /** Null if rows need no normalising copy. */
    private final @Nullable UnaryOperator<Object> copier;

    /** Projects all fields except the commit columns. It is null if the query reads no commit column. */
    private final @Nullable BinaryProjection contents;

    public RowTagger(ChangelogLayout layout) {
        this.layout = layout;
        CommitColumns commit = layout.commitColumns();
        keys = new BinaryProjection(layout.fields(), layout.key());
        tag = new GenericRowData(layout.tagFields());
        readFields = Stream.concat(
                        layout.fields().stream(), commit == null ? Stream.empty() : commit.compared().stream())
                .toList();
        copier = commit != null || layout.diff() != null || readFields.stream().anyMatch(VariantNormalizer::isNeeded)
                ? new VariantNormalizer().forRow(readFields)
                : null;
        contents = commit == null
                ? null
                : new BinaryProjection(
                        readFields,
                        IntStream.range(0, readFields.size())
                                .filter(position -> !commit.includes(position))
                                .boxed()
                                .toList());
    }

    /** The result is valid until the next call. */
    public RowData tag(RowData row, boolean isRetraction, long version) {
        RowData fields = copier == null ? row : (RowData) copier.apply(padded(row));
        DiffColumns diff = layout.diff();
        if (diff != null && diff.changeType() >= 0) {
            ((GenericRowData) fields).setField(diff.changeType(), null);
        }
        tag.setField(0, version);
        if (contents == null) {
            tag.setField(1, keys.project(fields).hashCode());
        } else {
            BinaryRowData content = contents.project(fields);
            tag.setField(1, (layout.hasPrimaryKey() ? keys.project(fields) : content).hashCode());
            tag.setField(
                    2,
                    LongHashFunction.xx()
                            .hashBytes(
                                    content.getSegments()[0].getArray(),
                                    content.getOffset(),
                                    content.getSizeInBytes()));
            fields = produced((GenericRowData) fields);
        }
        tagged.setRowKind(isRetraction ? RowKind.DELETE : RowKind.INSERT);
        return tagged.replace(fields, tag);
    }

    /** A split from state of format 3 lacks the compared fields. */
    private RowData padded(RowData row) {
        int lacking = readFields.size() - row.getArity();
        return lacking > 0 ? new JoinedRowData(row, new GenericRowData(lacking)) : row;
    }

    private RowData produced(GenericRowData read) {
        int changeType = requireNonNull(layout.commitColumns()).changeType();
        GenericRowData row = new GenericRowData(layout.fields().size());
        for (int i = 0; i < row.getArity(); i++) {
            // The change type is left null, because only the operator can tell an update from an insert or a delete.
            row.setField(i, i == changeType ? null : read.getField(i));
        }
        return row;
    }
}
