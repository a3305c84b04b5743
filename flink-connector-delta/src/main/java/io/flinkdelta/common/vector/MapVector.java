package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.MapOf;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.jspecify.annotations.Nullable;

/** Maps. */
@Internal
public final class MapVector extends RepeatedVector {
    private final MapOf type;
    private @Nullable MapDataSerializer serializer;

    MapVector(MapOf type) {
        super(type);
        this.type = type;
    }

    /**
     * Flink's code for {@code m[key]} casts a map to one of its own classes, so no view will do.
     */
    MapData get(int index) {
        if (serializer == null) {
            serializer = new MapDataSerializer(
                    type.key().toFlink().getLogicalType(),
                    type.value().toFlink().getLogicalType());
        }
        return serializer.toBinaryMap(new MapView(entries(0, index), entries(1, index)));
    }
}
