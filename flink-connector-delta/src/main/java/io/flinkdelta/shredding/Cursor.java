package io.flinkdelta.shredding;

import io.flinkdelta.convert.Mismatches;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.variant.Keys;
import io.flinkdelta.variant.Value;
import io.flinkdelta.vector.BytesVector;

/** A route's place in a batch: it decodes encoded values with their metadata, and knows the row of a fault. */
final class Cursor implements Mismatches {
    final Keys keys = new Keys();
    final Value value = new Value(keys);

    private final Column metadata;
    private final Group group;
    private final String path;
    private final Faults faults;

    private BytesVector dictionaries = new BytesVector(0);
    private int slot;

    /** Takes the group whose slots it moves over. */
    Cursor(Column metadata, Group group, String path, Faults faults) {
        metadata.open();
        this.metadata = metadata;
        this.group = group;
        this.path = path;
        this.faults = faults;
    }

    /** Call it once for a batch, before {@link #findMetadata}. */
    void loadMetadata() {
        dictionaries = (BytesVector) metadata.values();
        keys.forget();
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

    static void decode(BytesVector encoded, int slot, Value into) {
        int start = encoded.starts()[slot];
        into.decode(encoded.data(), start, start + encoded.lengths()[slot]);
    }

    @Override
    public void report(String where, ColumnType declared, Value found) {
        faults.mismatch(group.rowOf(slot), where, declared, found);
    }

    void report(FormatException damage) {
        faults.damaged(group.rowOf(slot), path, damage);
    }

    void report(LimitException excess) {
        faults.beyondLimit(group.rowOf(slot), path, excess);
    }
}
