package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.MapOf;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.jspecify.annotations.Nullable;

/** A vector of maps. */
@Internal
public final class MapVector extends RepeatedVector {
    private final MapOf type;
    private @Nullable MapDataSerializer serializer;

    MapVector(MapOf type) {
        super(type);
        this.type = type;
    }

    /**
     * Returns a copy in Flink's binary form. Flink's generated code for {@code m[key]} casts a map to its own classes,
     * so a view would fail.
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
