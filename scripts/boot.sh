#!/usr/bin/env bash
# Usage: boot.sh KERNEL BUSYBOX PROGRAM [ARGUMENT...]
# Boots an x86-64 Linux kernel in QEMU, with no network and no disk, runs one static program there and exits as it did.
# BUSYBOX is static too. An argument that names a file by its absolute path is copied in.
set -euo pipefail
kernel=$1
busybox=$(realpath "$2")
shift 2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/root/{proc,sys}
cp "$busybox" "$work/root/busybox"
command=()
for argument; do
    if [[ $argument == /* && -f $argument ]]; then
        argument=$(realpath "$argument")
        install -D "$argument" "$work/root$argument"
    fi
    command+=("'${argument//\'/\'\\\'\'}'")
done
cat >"$work/root/init" <<INIT
#!/busybox sh
/busybox mount -t proc proc /proc
/busybox mount -t sysfs sysfs /sys
/busybox uname -sr
{ ${command[*]}; echo "exit status \$?"; } 2>&1 | /busybox cat
/busybox poweroff -f
INIT
chmod +x "$work/root/init"
(cd "$work/root" && find . | "$busybox" cpio -o -H newc) >"$work/initramfs"

qemu-system-x86_64 -m 1024 -cpu max -nic none -display none -monitor none -serial "file:$work/console" -no-reboot \
    -kernel "$kernel" -initrd "$work/initramfs" -append 'console=ttyS0 quiet panic=-1'
tr -d '\r' <"$work/console"
status=$(sed -n 's/^exit status \([0-9]*\)\r$/\1/p' "$work/console")
exit "${status:-1}"
