package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.MismatchListener;

/**
 * A {@link PathReader}'s current slot in a batch. It decodes that slot's value with the right metadata, and reports
 * errors with the slot's row.
 */
final class BatchCursor implements MismatchListener {
    final MetadataCursor keys = new MetadataCursor();
    final ValueCursor value = new ValueCursor(keys);

    private final LeafColumn metadata;
    private final ColumnGroup group;
    private final String path;
    private final VariantRules rules;
    private final VariantErrorHandler errors;

    private BytesVector dictionaries = new BytesVector(0);
    private int slot;

    /** The cursor moves over the slots of the given group. */
    BatchCursor(LeafColumn metadata, ColumnGroup group, String path, VariantRules rules, VariantErrorHandler errors) {
        metadata.open();
        this.metadata = metadata;
        this.group = group;
        this.path = path;
        this.rules = rules;
        this.errors = errors;
    }

    /** Call it once for a batch, before {@link #findMetadata}. */
    void loadMetadata() {
        dictionaries = (BytesVector) metadata.values();
        keys.invalidate();
    }

    void moveTo(int next) {
        slot = next;
    }

    void findMetadata() {
        int variant = group.variantOf(slot);
        if (dictionaries.isNull(variant)) {
            keys.moveToEmpty();
        } else {
            keys.moveTo(
                    dictionaries.data(),
                    dictionaries.starts()[variant],
                    dictionaries.lengths()[variant]);
        }
    }

    /** Decodes the slot of a {@code value} column, or returns false if it is null. */
    boolean decode(BytesVector encoded) {
        if (encoded.isNull(slot)) {
            return false;
        }
        findMetadata();
        decode(encoded, slot, value);
        return true;
    }

    static void decode(BytesVector encoded, int slot, ValueCursor into) {
        int start = encoded.starts()[slot];
        into.decode(encoded.data(), start, start + encoded.lengths()[slot]);
    }

    @Override
    public void report(String where, ColumnType declared, ValueCursor found) {
        switch (rules.kind()) {
            case VIEW, LOSSLESS_VIEW -> errors.mismatch(group.rowOf(slot), where, declared, found);
            case CAST -> errors.failedCast(group.rowOf(slot), where, declared, found);
            case TRY_CAST -> {}
        }
    }

    @Override
    public void reportUndeclared(String where) {
        errors.undeclared(group.rowOf(slot), where);
    }

    void report(FormatException damage) {
        errors.damaged(group.rowOf(slot), path, damage);
    }

    void report(LimitException excess) {
        errors.limitExceeded(group.rowOf(slot), path, excess);
    }
}
