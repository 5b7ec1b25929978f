/* The host answers at once: it resets the bus on attach, then configures the device and opens the port, so
 * nothing that setup() prints is lost. It takes each byte as it is written and sends none. It raises no
 * start-of-frame interrupts, and the handlers of those that it does raise take no time, so a game has the
 * very timing that it has on its battery. */
#include "../machine.h"

#include <string.h>

enum { FRZCLK = 0x20, USBE = 0x80 };                         /* USBCON */
enum { VBUS = 1, ID = 2 };                                   /* USBSTA */
enum { DETACH = 1 };                                         /* UDCON */
enum { EORSTI = 8 };                                         /* UDINT */
enum { TXINI = 1, RXSTPI = 8, RWAL = 0x20, FIFOCON = 0x80 }; /* UEINTX, and their enables in UEIENX */
enum { EPEN = 1, EPDIR = 1, ALLOC = 2, CFGOK = 0x80 };       /* UECONX, UECFG0X, UECFG1X, UESTA0X */
enum { ISOCHRONOUS_OR_INTERRUPT = 0x40 };                    /* UECFG0X */

enum { BOOT_KEY = 0x800 };

static const uint8_t REQUESTS[USB_REQUESTS][USB_SETUP_SIZE] = {
    {0x00, 0x09, 1}, /* SET_CONFIGURATION 1 */
    {0x21, 0x22, 3}, /* SET_CONTROL_LINE_STATE, with DTR and RTS */
};

static bool attached(const Machine *m) {
    return m->data[USBCON] & USBE && !(m->data[UDCON] & DETACH);
}

static void forget_host(Usb *usb) {
    memset(usb, 0, offsetof(Usb, untimed_steps));
}

void usb_reset(Machine *m) {
    forget_host(&m->usb);
    m->usb.untimed_steps = 0;
    m->data[USBCON] = FRZCLK;
    m->data[USBSTA] = VBUS | ID;
    m->data[UDCON] = DETACH;
}

void usb_request(Machine *m) {
    interrupt_request(&m->cpu, VECTOR_USB_GENERAL, m->data[UDINT] & m->data[UDIEN]);
    interrupt_request(&m->cpu, VECTOR_USB_ENDPOINT, m->usb.setup_pending && m->usb.interrupts[0] & RXSTPI);
}

static void send_request(Usb *usb) {
    if (usb->requests_sent < USB_REQUESTS) {
        usb->requests_sent++;
        usb->setup_left = USB_SETUP_SIZE;
        usb->setup_pending = true;
    }
}

/* When a port is opened, old Arduino cores overwrite the two bytes where the bootloader looks for its key,
 * whatever variables the game has there. Nobody asked this host to open one, so it undoes the damage. Those
 * cores release the status packet twice, before and after they act. */
static void follow_control_transfer(Machine *m, uint8_t flags) {
    Usb *usb = &m->usb;
    if (usb->setup_pending) {
        usb->setup_pending = flags & RXSTPI;
        usb->boot_key_guards = usb->requests_sent == USB_REQUESTS ? 2 : 0;
        memcpy(usb->boot_key, &m->data[BOOT_KEY], sizeof usb->boot_key);
    } else if (!(flags & TXINI) && usb->boot_key_guards) {
        usb->boot_key_guards--;
        memcpy(&m->data[BOOT_KEY], usb->boot_key, sizeof usb->boot_key);
    } else if (!(flags & TXINI) && usb->requests_sent) {
        send_request(usb);
    }
}

static uint8_t *endpoint_register(Usb *usb, unsigned endpoint, unsigned address) {
    uint8_t *bank = address == UECONX    ? usb->control
                    : address == UECFG0X ? usb->type
                    : address == UECFG1X ? usb->size
                                         : usb->interrupts;
    return &bank[endpoint];
}

uint8_t usb_read(Machine *m, unsigned address) {
    Usb *usb = &m->usb;
    unsigned endpoint = m->data[UENUM] % USB_ENDPOINTS, unread = endpoint ? 0 : usb->setup_left;
    switch (address) {
    case UDFNUML:
    case UDFNUMH:
        m->polling.disturbed = true;
        return attached(m) ? (uint8_t)((m->cycle / CYCLES_PER_MS & 0x7FF) >> 8 * (address - UDFNUML)) : 0;
    case UEINTX:
        if (endpoint)
            return usb->type[endpoint] & EPDIR ? TXINI | RWAL | FIFOCON : 0;
        return usb->setup_pending ? RXSTPI : TXINI;
    case UESTA0X:
        return usb->size[endpoint] & ALLOC ? CFGOK : 0;
    case UEBCLX:
        return (uint8_t)unread;
    case UEDATX:
        if (!unread || !usb->requests_sent)
            return 0;
        m->polling.disturbed = true;
        return REQUESTS[usb->requests_sent - 1][USB_SETUP_SIZE - usb->setup_left--];
    default:
        return *endpoint_register(usb, endpoint, address);
    }
}

void usb_write(Machine *m, unsigned address, uint8_t value) {
    Usb *usb = &m->usb;
    unsigned endpoint = m->data[UENUM] % USB_ENDPOINTS;
    bool was_attached = attached(m);
    switch (address) {
    case UEDATX: /* what a keyboard or a mouse reports is not text */
        if (!(usb->type[endpoint] & ISOCHRONOUS_OR_INTERRUPT))
            usb->serial[usb->serial_count++ % SERIAL_SIZE] = value;
        return;
    case USBCON:
    case UDCON:
    case UDIEN:
        m->data[address] = value;
        if (attached(m) != was_attached) {
            forget_host(usb);
            m->data[UDINT] = attached(m) ? EORSTI : 0;
        }
        break;
    case UDINT:
        m->data[address] &= value;
        break;
    case UEINTX:
        if (endpoint == 0)
            follow_control_transfer(m, value);
        break;
    default:
        *endpoint_register(usb, endpoint, address) = address == UECONX ? value & EPEN : value;
        if (was_attached && !usb->requests_sent && usb->size[0] & ALLOC)
            send_request(usb);
    }
    usb_request(m);
}
