package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.format.parquet.metadata.SchemaNode;

/**
 * The levels at which a leaf's entry starts a new slot in a field's vector. The field is the leaf itself or one that
 * encloses it. A field has one slot for each row, or inside an array or map, one for each element.
 *
 * @param definition the level from which the nearest enclosing array or map has an element
 * @param repetition the level at which that array or map starts its next element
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
