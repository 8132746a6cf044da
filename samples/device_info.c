/* Prints what is known about one device. usage: device_info [SELECTOR] */
#include <clcuda.h>
#include <inttypes.h>
#include <stdio.h>

static void text(const char *label, const char *value) {
    printf("%-20s%s\n", label, *value ? value : "unknown");
}

static void number(const char *label, uint64_t value, const char *unit) {
    if (value)
        printf("%-20s%" PRIu64 "%s\n", label, value, unit);
    else
        text(label, "");
}

int main(int argc, char **argv) {
    CLCUDA_AUTO(device) device = clcuda_device_open(argc > 1 ? argv[1] : NULL);
    if (!device)
        return 1;
    const clcuda_device_info *info = clcuda_device_get_info(device);
    text("Selector", info->selector);
    text("Name", info->name);
    text("Platform", clcuda_platform_name(clcuda_device_platform(device)));
    text("Vendor", info->vendor_name);
    text("Version", info->version);
    text("Driver", info->driver_version);
    text("Architecture", info->architecture);
    text("Board", info->board_name);
    text("PCI address", info->pci_address);
    text("UUID", info->uuid);
    text("fp64", info->has_fp64 ? "yes" : "no");
    text("fp16", info->has_fp16 ? "yes" : "no");
    number("Compute units", info->compute_units, "");
    number("Execution units", info->execution_units, " per compute unit");
    number("Sub-group size", info->sub_group_size, "");
    number("Core clock", info->core_clock_mhz, " MHz");
    number("Memory clock", info->memory_clock_mhz, " MHz");
    number("Memory bus", info->memory_bus_bits, " bits");
    number("Global memory", info->global_memory >> 20, " MiB");
    number("Largest buffer", info->max_allocation >> 20, " MiB");
    number("Local memory", info->local_memory >> 10, " KiB");
    printf("%-20s%zu, at most %zu x %zu x %zu\n", "Work-group size", info->max_group_size,
           info->max_local_size[0], info->max_local_size[1], info->max_local_size[2]);
    text("Extensions", info->extensions);
    return 0;
}
