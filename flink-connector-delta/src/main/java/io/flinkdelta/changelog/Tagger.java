package io.flinkdelta.changelog;

import java.util.function.UnaryOperator;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Makes a reader's rows ready for the sequencer, so that equal rows have equal bytes. Owned by one thread. */
@Internal
public final class Tagger {
    private final int changeType;
    private final KeyBytes keys;
    private final GenericRowData tag = new GenericRowData(2);
    private final JoinedRowData tagged = new JoinedRowData();

    /** Null where a row serves as it is. */
    private final @Nullable UnaryOperator<Object> copier;

    public Tagger(Layout layout) {
        changeType = layout.changeType();
        keys = new KeyBytes(layout);
        copier = changeType >= 0 || layout.fields().stream().anyMatch(Canonical::isNeeded)
                ? new Canonical().ofRow(layout.fields())
                : null;
    }

    /** The result is valid until the next call. */
    public RowData tag(RowData row, boolean isRetraction, long version) {
        RowData fields = row;
        if (copier != null) {
            GenericRowData copy = (GenericRowData) copier.apply(row);
            if (changeType >= 0) {
                // Only the sequencer knows what a change is.
                copy.setField(changeType, null);
            }
            fields = copy;
        }
        tag.setField(0, version);
        tag.setField(1, keys.of(fields).hashCode());
        tagged.setRowKind(isRetraction ? RowKind.DELETE : RowKind.INSERT);
        return tagged.replace(fields, tag);
    }
}
