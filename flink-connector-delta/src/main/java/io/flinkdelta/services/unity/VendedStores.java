package io.flinkdelta.services.unity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.storage.ObjectStore;
import io.flinkdelta.services.storage.ObjectStores;
import io.flinkdelta.services.storage.StoreEndpoints;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * Opens a table's files with credentials that the catalog vends. The job graph holds none of those. Each JVM asks for its
 * own when it first reads, and all its tasks share them.
 */
record VendedStores(UnityTable table, StoreEndpoints endpoints) implements ObjectStores {
    /** Unity keeps a managed table in a folder that is named by the table's id. */
    private static final Pattern MANAGED_ROOT =
            Pattern.compile("(.*/tables/(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}))/.*", Pattern.DOTALL);

    /** Writers put files in partition folders, or in folders with random names of two characters. */
    private static final Pattern INNER_FOLDER = Pattern.compile(".*=.*|\\p{Alnum}{2}|_change_data", Pattern.DOTALL);

    private static final LoadingCache<VendedStores, Held> HELD = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build(stores -> new Held(
                    renewing(() -> stores.table.credentials(stores.endpoints)),
                    new ConcurrentHashMap<>(),
                    new ReentrantLock()));

    /**
     * The credentials of one table.
     *
     * @param origins those for the folders of other tables, which a shallow clone reads
     * @param search is held while an origin is looked for
     */
    private record Held(RenewingCredentials own, Map<Location, RenewingCredentials> origins, Lock search) {
        @Nullable RenewingCredentials originOf(Location file) {
            for (Location folder = file.parent(); ; folder = folder.parent()) {
                RenewingCredentials found = origins.get(folder);
                if (found != null || folder.equals(folder.parent())) {
                    return found;
                }
            }
        }
    }

    private static RenewingCredentials renewing(SupplierWithException<List<VendedCredential>, IOException> catalog) {
        return new RenewingCredentials(catalog, System::currentTimeMillis);
    }

    @Override
    public ObjectStore storeOf(Location file) throws IOException {
        Held held = HELD.get(this);
        Optional<ObjectStore> store = select(held.own().current(), file);
        if (store.isEmpty() && !table.root().contains(file) && StoreEndpoints.isObjectStore(file)) {
            RenewingCredentials origin = held.originOf(file);
            store = select((origin != null ? origin : findOrigin(held, file)).current(), file);
        }
        return store.orElseThrow(() -> new ServiceException(
                ServiceException.Kind.FINAL,
                "%s has given no credentials for %s, which the table %s needs. Give that location a storage credential in the catalog, or set 'credentials.source' to 'ambient'."
                        .formatted(table.api().server(), file, table.name())));
    }

    /** The API's rule is that the longest prefix wins. */
    private static Optional<ObjectStore> select(List<VendedCredential> credentials, Location file) {
        return credentials.stream()
                .filter(credential -> credential.prefix().contains(file))
                .max(Comparator.comparingInt(
                        credential -> credential.prefix().path().length()))
                .map(VendedCredential::store);
    }

    @Override
    public ObjectStore renew(Location file, ObjectStore refused) throws IOException {
        Held held = HELD.get(this);
        Stream.concat(Stream.of(held.own()), Stream.ofNullable(held.originOf(file)))
                .forEach(credentials -> credentials.expire(refused));
        return storeOf(file);
    }

    private RenewingCredentials findOrigin(Held held, Location file) throws IOException {
        try {
            held.search().lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw IoFuture.interrupted();
        }
        try {
            RenewingCredentials found = held.originOf(file);
            return found != null ? found : askForOrigin(held, file);
        } finally {
            held.search().unlock();
        }
    }

    /**
     * The log names an origin's files, but not its root. So this asks for the folder that is likely to be the root, and then
     * for each folder below that, until the catalog grants one.
     */
    private RenewingCredentials askForOrigin(Held held, Location file) throws IOException {
        Matcher managed = MANAGED_ROOT.matcher(file.path());
        if (managed.matches()) {
            return hold(
                    held,
                    Location.of(file.uri().getScheme(), file.uri().getAuthority(), managed.group(1)),
                    managed.group(2));
        }
        Deque<Location> folders = new ArrayDeque<>(List.of(file.parent()));
        while (INNER_FOLDER.matcher(folders.getFirst().name()).matches()) {
            folders.addFirst(folders.getFirst().parent());
        }
        while (true) {
            try {
                return hold(held, folders.removeFirst(), null);
            } catch (ServiceException e) {
                if (folders.isEmpty()
                        || !(e.kind() == ServiceException.Kind.FINAL || e.kind() == ServiceException.Kind.REFUSED)) {
                    throw e;
                }
            }
        }
    }

    private RenewingCredentials hold(Held held, Location folder, @Nullable String originId) throws IOException {
        RenewingCredentials credentials = renewing(() -> table.originCredentials(folder, originId, endpoints));
        credentials.current();
        held.origins().put(folder, credentials);
        return credentials;
    }
}
