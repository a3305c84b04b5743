package io.flinkdelta.servers;

import com.linecorp.armeria.server.Server;
import com.linecorp.armeria.server.ServerPort;
import io.unitycatalog.server.UnityCatalogServer;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Runs the Unity Catalog server on the loopback interface. Its own main class listens on every interface. */
public final class Unity {
    private Unity() {}

    /** Takes the port. The configuration is in {@code etc/conf} of the working folder. */
    public static void main(String[] arguments) throws Exception {
        int port = Integer.parseInt(arguments[0]);
        UnityCatalogServer unity = UnityCatalogServer.builder().port(port).build();
        // The server has no setting for its address.
        Server http = (Server) field(UnityCatalogServer.class, "server").get(unity);
        for (ServerPort listener : http.config().ports()) {
            field(ServerPort.class, "localAddress")
                    .set(listener, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        }
        unity.start();
        http.blockUntilShutdown();
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
