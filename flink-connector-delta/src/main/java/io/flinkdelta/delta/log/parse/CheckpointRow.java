package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one row of a checkpoint's struct column as Java values. A null string, list or map is returned as empty. */
record CheckpointRow(StructVector vector, int row) {

    boolean isNull(int field) {
        return vector.child(field).isNull(row);
    }

    String text(int field) {
        return textAt(vector.child(field), row);
    }

    long number(int field, long ifNull) {
        return isNull(field) ? ifNull : ((LongVector) vector.child(field)).get(row);
    }

    @Nullable Long nullableNumber(int field) {
        return isNull(field) ? null : number(field, 0);
    }

    CheckpointRow struct(int field) {
        return new CheckpointRow((StructVector) vector.child(field), row);
    }

    List<String> texts(int field) {
        if (isNull(field)) {
            return List.of();
        }
        RepeatedVector list = (RepeatedVector) vector.child(field);
        return IntStream.range(list.start(row), list.end(row))
                .mapToObj(i -> textAt(list.child(0), i))
                .toList();
    }

    /** Leaves out the keys whose value is null. */
    Map<String, String> map(int field) {
        Map<String, String> entries = new HashMap<>();
        if (!isNull(field)) {
            RepeatedVector map = (RepeatedVector) vector.child(field);
            for (int i = map.start(row); i < map.end(row); i++) {
                if (!map.child(1).isNull(i)) {
                    entries.put(textAt(map.child(0), i), textAt(map.child(1), i));
                }
            }
        }
        return entries;
    }

    private static String textAt(Vector texts, int index) {
        return texts.isNull(index) ? "" : ((BytesVector) texts).getJavaString(index);
    }
}
