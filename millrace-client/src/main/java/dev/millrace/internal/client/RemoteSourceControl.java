package dev.millrace.internal.client;

import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.wire.SourceJson;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;

/** Operates a source through a server. */
record RemoteSourceControl(Server server, String name) implements SourceControl {
    @Override
    public SourceStatus status() {
        return statusOf(Server.get("sources", name));
    }

    @Override
    public SourceStatus pause() {
        return statusOf(Server.post("sources", name, "pause"));
    }

    @Override
    public SourceStatus resume() {
        return statusOf(Server.post("sources", name, "resume"));
    }

    @Override
    public SourceStatus rescan() {
        return statusOf(Server.post("sources", name, "rescan"));
    }

    @Override
    public void drop() {
        server.send(Server.call("DELETE", "sources", name).allowing(ApiCall.UNLIMITED));
    }

    private SourceStatus statusOf(ApiCall call) {
        return server.<SourceJson>read(call, SourceJson.class).toStatus();
    }
}
