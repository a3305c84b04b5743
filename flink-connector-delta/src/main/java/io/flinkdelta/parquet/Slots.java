package io.flinkdelta.parquet;

/**
 * Says which of a leaf's entries begin a slot in the vector of some field above it, or in its own.
 * Outside any array or map that is one for each row; inside, one for each element.
 *
 * @param definition the level from which the nearest enclosing array or map has an element
 * @param repetition the level at which it begins its next element
 */
record Slots(int definition, int repetition) {
    static final Slots ROWS = new Slots(0, 0);

    /** One slot for each occurrence of a repeated field. */
    static Slots of(SchemaNode repeated) {
        return new Slots(repeated.definition(), repeated.repetition());
    }

    boolean begunBy(int entryDefinition, int entryRepetition) {
        return entryDefinition >= definition && entryRepetition <= repetition;
    }
}
