package io.flinkdelta.plan;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Declaration;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/**
 * Binds a query to other versions than the one it was planned on.
 *
 * <p>The DDL's names mean the columns that they meant at planning. So another version's schema is first given those
 * names, by the columns' physical identity, and the DDL is then matched against it as usual.
 */
@Internal
public final class Rebinder {
    private final Location table;
    private final long plannedVersion;
    private final String plannedId;
    private final boolean readsCommitTime;
    private final Declaration declaration;

    public Rebinder(ScanSpec spec, Declaration declaration) {
        table = spec.table();
        plannedVersion = spec.snapshot().version();
        plannedId = spec.snapshot().tableId();
        readsCommitTime = spec.snapshot().commitTime() != null;
        this.declaration = declaration;
    }

    /** For reading all of a version's rows. */
    public BoundVersion bindSnapshot(DeltaLog log, long version) throws IOException {
        Snapshot snapshot = log.snapshot(version);
        Long time = readsCommitTime ? log.times(snapshot).of(version).toEpochMilli() : null;
        return new BoundVersion(snapshot.metadata().id(), version, time, bind(snapshot, version));
    }

    /** Fails if the version does not fit the DDL. */
    public Binding bind(Snapshot actual, long version) {
        boolean isLater = version > plannedVersion;
        // Physical names last for as long as column mapping does, and the table is not replaced.
        boolean isPhysical = isLater
                ? actual.mapsColumns()
                : declaration.mapsColumns() && actual.metadata().id().equals(plannedId);
        // Where they have not lasted, nothing tells a column that was added from one that was renamed.
        boolean fillsIn = !isLater && (isPhysical || !(actual.mapsColumns() || declaration.mapsColumns()));
        Struct schema = new Renaming(isPhysical ? Field::physicalName : Field::name, fillsIn)
                .of(declaration.schema(), actual.schema());
        Snapshot renamed = new Snapshot(
                version, actual.metadata(), actual.protocol(), schema, actual.partitionColumns(), null, null);
        try {
            return new Binder(table, renamed, declaration.ddl(), declaration.sources())
                    .bind(declaration.projection(), declaration.metadata(), declaration.filterInputs());
        } catch (DeltaReadException e) {
            String advice = isLater
                    ? "A column that was dropped and added again is another column. Restore the job with a DDL that fits."
                    : "Or start at a later version.";
            throw new DeltaReadException(
                    table.toString(),
                    "The schema of version %d differs from that of version %d, which the query was planned on. %s %s"
                            .formatted(version, plannedVersion, e.problem(), advice));
        }
    }

    /**
     * Gives a version's columns their names at planning.
     *
     * @param fillsIn whether a column that the version does not have yet is put in, to be NULL
     */
    private record Renaming(Function<Field, String> identity, boolean fillsIn) {
        Struct of(Struct planned, Struct actual) {
            Map<String, Field> exact = new HashMap<>();
            Map<String, Field> inAnyCase = new HashMap<>();
            for (Field field : actual.fields()) {
                exact.put(identity.apply(field), field);
                inAnyCase.put(identity.apply(field).toLowerCase(Locale.ROOT), field);
            }
            List<Field> fields = new ArrayList<>();
            for (Field field : planned.fields()) {
                String key = identity.apply(field);
                Field found = exact.getOrDefault(key, inAnyCase.get(key.toLowerCase(Locale.ROOT)));
                if (found != null) {
                    ColumnType type = of(field.type(), found.type());
                    fields.add(new Field(field.name(), found.physicalName(), found.id(), type, found.nullable()));
                } else if (fillsIn) {
                    fields.add(field);
                }
            }
            return new Struct(fields);
        }

        private ColumnType of(ColumnType planned, ColumnType actual) {
            if (planned instanceof Struct before && actual instanceof Struct now) {
                return of(before, now);
            } else if (planned instanceof ListOf before && actual instanceof ListOf now) {
                return new ListOf(of(before.element(), now.element()), now.containsNull());
            } else if (planned instanceof MapOf before && actual instanceof MapOf now) {
                return new MapOf(of(before.key(), now.key()), of(before.value(), now.value()), now.valueContainsNull());
            }
            return actual.is(Kind.VOID) ? planned : actual;
        }
    }
}
