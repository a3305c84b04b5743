package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.FieldFinder;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import org.jspecify.annotations.Nullable;

/** Converts a Variant object to a ROW. Field names must match exactly. */
final class RowConverter extends VariantConverter {
    private final FieldFinder[] finders;
    private final VariantConverter[] fields;

    /** Null unless a key that the ROW lacks must be reported. */
    private final @Nullable UndeclaredKeys undeclared;

    RowConverter(Context context, Struct type) {
        super(context);
        finders = type.fields().stream()
                .map(field -> new FieldFinder(field.name()))
                .toArray(FieldFinder[]::new);
        fields = type.fields().stream()
                .map(field -> context.childConverter(new VariantPath.Key(field.name()).toString(), field.type()))
                .toArray(VariantConverter[]::new);
        undeclared = isLossless() ? new UndeclaredKeys(type, context.path(), context.mismatchListener()) : null;
    }

    @Override
    public void begin(Vector into) {
        super.begin(into);
        for (int i = 0; i < fields.length; i++) {
            fields[i].begin(((StructVector) into).child(i));
        }
    }

    @Override
    public void reserve(int size) {
        super.reserve(size);
        for (VariantConverter field : fields) {
            field.reserve(size);
        }
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (value.type() != ValueType.OBJECT) {
            return false;
        }
        ValueCursor child = value.child();
        int found = 0;
        for (int i = 0; i < fields.length; i++) {
            if (finders[i].find(value, child)) {
                fields[i].set(slot, child);
                found++;
            } else {
                fields[i].setNull(slot);
            }
        }
        if (undeclared != null && found < value.size()) {
            undeclared.reportAll(value);
        }
        return true;
    }

    @Override
    public void setNull(int slot) {
        super.setNull(slot);
        for (VariantConverter field : fields) {
            field.setNull(slot);
        }
    }

    @Override
    public void end() {
        super.end();
        for (VariantConverter field : fields) {
            field.end();
        }
    }
}
