package io.flinkdelta.system.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.scan.plan.PartitionLister;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A byte that chooses a type, and a partition value. */
public final class PartitionValueInput implements Parser {
    public static final List<Primitive> TYPES = Stream.concat(
                    EnumSet.complementOf(EnumSet.of(TypeKind.DECIMAL, TypeKind.VOID, TypeKind.VARIANT, TypeKind.TIME))
                            .stream()
                            .map(Primitive::of),
                    Stream.of(Primitive.decimal(9, 2), Primitive.decimal(38, 10)))
            .toList();

    /** Each value is there in each type that takes it. */
    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (JsonNode value : Parser.inCommits("partitionValues")
                .flatMap(JsonNode::valueStream)
                .distinct()
                .toList()) {
            for (char type = 0; type < TYPES.size(); type++) {
                byte[] seed = (type + value.asText()).getBytes(UTF_8);
                if (Parsers.check(this, seed, Tables.named(""))) {
                    seeds.add(seed);
                }
            }
        }
        return seeds;
    }

    @Override
    public void parse(byte[] input, Path scratch) throws IOException {
        if (input.length > 0) {
            Field column = Field.of("p", TYPES.get(Math.floorMod(input[0], TYPES.size())));
            Snapshot snapshot = new Snapshot(0, null, null, Struct.of(column), List.of(column), null, null);
            Map<String, String> values = Map.of("p", new String(input, 1, input.length - 1, UTF_8));
            new PartitionLister(Tables.open(scratch), snapshot, ZoneId.of("Europe/Paris"))
                    .of(new AddFile("f", values, 1, 0, null, null, null, true));
        }
    }
}
