package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.format.parquet.metadata.SchemaNode;

/**
 * Says which of a leaf's entries begin a slot in the vector of some field above it, or in its own.
 * Outside any array or map that is one for each row; inside, one for each element.
 *
 * @param definition the level from which the nearest enclosing array or map has an element
 * @param repetition the level at which it begins its next element
 */
record SlotLevels(int definition, int repetition) {
    static final SlotLevels ROWS = new SlotLevels(0, 0);

    /** One slot for each occurrence of a repeated field. */
    static SlotLevels of(SchemaNode repeated) {
        return new SlotLevels(repeated.definition(), repeated.repetition());
    }

    boolean startsSlot(int entryDefinition, int entryRepetition) {
        return entryDefinition >= definition && entryRepetition <= repetition;
    }
}
