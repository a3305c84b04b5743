package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import java.io.IOException;

/**
 * An action's column in a Parquet checkpoint, or some of its fields. It is decoded only for the batches that need it.
 */
final class LazyCheckpointColumn {
    private final ParquetReader reader;
    private final int position;
    private final StructVector vector;
    private long decodedBatch = -1;

    /** The field is one that the reader was opened with, at the given position. */
    LazyCheckpointColumn(ParquetReader reader, int position, Field field) {
        this.reader = reader;
        this.position = position;
        vector = (StructVector) Vector.of(field.type());
    }

    /** Returns the values for the reader's current batch. */
    StructVector values() throws IOException {
        if (decodedBatch != reader.rowIndex(0)) {
            reader.read(position, vector);
            decodedBatch = reader.rowIndex(0);
        }
        return vector;
    }
}
