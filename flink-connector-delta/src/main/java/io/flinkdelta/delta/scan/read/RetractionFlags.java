package io.flinkdelta.delta.scan.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import java.util.List;
import java.util.stream.Stream;

/** Says which rows of a batch are retractions: deleted rows, or the old values of updated rows. */
final class RetractionFlags {
    private static final List<byte[]> ADDING = spell("insert", "update_postimage");
    private static final List<byte[]> RETRACTING = spell("delete", "update_preimage");

    private boolean[] byRow = new boolean[0];
    private boolean isByRow;
    private boolean ofAll;

    private static List<byte[]> spell(String... types) {
        return Stream.of(types).map(type -> type.getBytes(UTF_8)).toList();
    }

    boolean isRetraction(int row) {
        return isByRow ? byRow[row] : ofAll;
    }

    void setAll(boolean areRetractions) {
        isByRow = false;
        ofAll = areRetractions;
    }

    /** Sets the flags from the {@code _change_type} column of a change file. */
    void parse(BytesVector types, int rows) {
        isByRow = true;
        byRow = byRow.length < rows ? new boolean[rows] : byRow;
        for (int row = 0; row < rows; row++) {
            if (types.isNull(row)) {
                throw new FormatException("a row has no _change_type");
            }
            byRow[row] = isAmong(types, row, RETRACTING);
            if (!byRow[row] && !isAmong(types, row, ADDING)) {
                throw new FormatException("a row has the unknown _change_type '" + types.getJavaString(row) + "'");
            }
        }
    }

    private static boolean isAmong(BytesVector types, int row, List<byte[]> pair) {
        return types.compare(row, pair.get(0)) == 0 || types.compare(row, pair.get(1)) == 0;
    }
}
