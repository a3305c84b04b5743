package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import java.io.IOException;

/** An action's column in a Parquet checkpoint, or some fields of it. It is decoded only for the batches that ask for it. */
final class LazyCheckpointColumn {
    private final ParquetReader reader;
    private final int position;
    private final StructVector vector;
    private long decodedBatch = -1;

    /** Takes one of the fields that the reader was opened with, and its position among them. */
    LazyCheckpointColumn(ParquetReader reader, int position, Field field) {
        this.reader = reader;
        this.position = position;
        vector = (StructVector) Vector.of(field.type());
    }

    /** Those of the reader's batch. */
    StructVector values() throws IOException {
        if (decodedBatch != reader.rowIndex(0)) {
            reader.read(position, vector);
            decodedBatch = reader.rowIndex(0);
        }
        return vector;
    }
}
