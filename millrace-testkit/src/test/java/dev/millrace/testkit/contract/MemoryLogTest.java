package dev.millrace.testkit.contract;

import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.MemoryLog;

class MemoryLogTest extends LogContract {
    private final MemoryLog memory = new MemoryLog();

    @Override
    protected LogStore open() {
        return memory.reopen();
    }
}
