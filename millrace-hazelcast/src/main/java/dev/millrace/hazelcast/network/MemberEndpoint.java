package dev.millrace.hazelcast.network;

import com.hazelcast.cluster.Address;
import com.hazelcast.instance.AddressPicker;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.internal.nio.IOUtil;
import com.hazelcast.internal.util.AddressUtil;
import dev.millrace.failure.Code;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A member's one address and its socket, if it has one. Hazelcast's own pickers always open a port, and guess where. */
record MemberEndpoint(
        Address bound, Address advertised, @Nullable ServerSocketChannel socket)
        implements AddressPicker, AutoCloseable {
    private static final int BACKLOG = 100;

    /** Returns the endpoint of a member that nobody can reach. */
    static MemberEndpoint none(int port) {
        var name = new Address(InetAddress.getLoopbackAddress(), port);
        return new MemberEndpoint(name, name, null);
    }

    static MemberEndpoint bind(String host, int port, @Nullable String advertise, boolean hasSecret) {
        Address bound = resolve("cluster.host", host, port);
        Address advertised = advertise == null ? bound : resolve("cluster.advertise", advertise, port);
        try {
            if (advertised.getInetAddress().isAnyLocalAddress()) {
                throw Code.INVALID_CONFIGURATION.failure("other members cannot reach this one at "
                        + advertised.getHost() + "; set cluster.advertise to an address at which they can");
            }
            if (!hasSecret
                    && !(bound.getInetAddress().isLoopbackAddress()
                            && advertised.getInetAddress().isLoopbackAddress())) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "this member would be reachable beyond loopback, and has no document store to keep a secret in;"
                                + " give every member the same cluster.secret");
            }
            return new MemberEndpoint(bound, advertised, listen(new InetSocketAddress(bound.getInetAddress(), port)));
        } catch (IOException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "cannot listen for members on " + host + ":" + port + " (" + e.getMessage()
                            + "); set cluster.port to a free port, and cluster.host to an address of this machine",
                    e);
        }
    }

    private static ServerSocketChannel listen(InetSocketAddress address) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            return channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, BACKLOG);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private static Address resolve(String setting, String address, int defaultPort) {
        AddressUtil.AddressHolder parts = AddressUtil.getAddressHolder(address, defaultPort);
        try {
            return new Address(InetAddress.getByName(parts.getAddress()), parts.getPort());
        } catch (UnknownHostException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    setting + " is " + address + ", which does not resolve; check the name", e);
        }
    }

    @Override
    public void pickAddress() {
        // The socket is bound before Hazelcast starts, so that a failure is quick and plain.
    }

    @Override
    public Address getBindAddress(EndpointQualifier qualifier) {
        return bound;
    }

    @Override
    public Address getPublicAddress(EndpointQualifier qualifier) {
        return advertised;
    }

    @Override
    public Map<EndpointQualifier, Address> getPublicAddressMap() {
        return new HashMap<>(Map.of(EndpointQualifier.MEMBER, advertised));
    }

    @Override
    public Map<EndpointQualifier, Address> getBindAddressMap() {
        return Map.of(EndpointQualifier.MEMBER, bound);
    }

    @Override
    public @Nullable ServerSocketChannel getServerSocketChannel(EndpointQualifier qualifier) {
        return socket;
    }

    @Override
    public Map<EndpointQualifier, ServerSocketChannel> getServerSocketChannels() {
        return socket == null ? Map.of() : Map.of(EndpointQualifier.MEMBER, socket);
    }

    @Override
    public void close() {
        IOUtil.closeResource(socket);
    }
}
