package io.flinkdelta.common.vector;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** One row of a set of vectors. It is valid until it moves or the vectors are filled again. */
@Internal
public final class RowView extends VectorView implements RowData {
    private final Vector[] columns;
    private int row;
    private RowKind kind = RowKind.INSERT;

    public RowView(Vector[] columns) {
        this.columns = columns;
    }

    public void moveTo(int row) {
        this.row = row;
        // With object reuse, an operator may have changed it.
        kind = RowKind.INSERT;
    }

    @Override
    Vector vector(int position) {
        return columns[position];
    }

    @Override
    int slot(int position) {
        return row;
    }

    @Override
    public int getArity() {
        return columns.length;
    }

    @Override
    public RowKind getRowKind() {
        return kind;
    }

    @Override
    public void setRowKind(RowKind kind) {
        this.kind = kind;
    }
}
